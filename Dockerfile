FROM python:3.11.14-slim-bookworm AS build
WORKDIR /src
COPY requirements.lock .
RUN python -m venv /opt/pii-sidecar \
 && /opt/pii-sidecar/bin/pip install --no-cache-dir --no-deps --requirement requirements.lock
COPY . .
# --build-arg OCR=no makes a smaller image, which reads no pictures.
ARG OCR=yes
RUN /opt/pii-sidecar/bin/pip install --no-cache-dir --no-deps . \
 && if [ "$OCR" = no ]; then \
      /opt/pii-sidecar/bin/pip uninstall --yes rapidocr opencv-python-headless shapely; \
    fi \
 && /opt/pii-sidecar/bin/pip check \
 && /opt/pii-sidecar/bin/pip uninstall --yes pip

FROM python:3.11.14-slim-bookworm
COPY --from=build /opt/pii-sidecar /opt/pii-sidecar
ENV PATH=/opt/pii-sidecar/bin:$PATH \
    PII_HOST="*"
USER 1001:1001
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-m", "analyzer_service.server.probe"]
ENTRYPOINT ["pii-sidecar"]
CMD ["serve"]
