"""Presidio with its large German and English models and its German recognizers."""

from flask import Flask, request
from presidio_analyzer import AnalyzerEngine, predefined_recognizers
from presidio_analyzer.nlp_engine import SpacyNlpEngine

MODELS = [
    {"lang_code": "de", "model_name": "de_core_news_lg"},
    {"lang_code": "en", "model_name": "en_core_web_lg"},
]


def create_app() -> Flask:
    analyzer = AnalyzerEngine(nlp_engine=SpacyNlpEngine(MODELS), supported_languages=["de", "en"])
    for recognizer in vars(predefined_recognizers).values():
        if getattr(recognizer, "COUNTRY_CODE", None) == "de":
            analyzer.registry.add_recognizer(recognizer())

    def analyze() -> list[dict[str, object]]:
        results = analyzer.analyze(request.json["text"], request.json["language"])
        fields = ("entity_type", "start", "end", "score")
        return [{name: getattr(result, name) for name in fields} for result in results]

    app = Flask(__name__)
    app.add_url_rule("/analyze", view_func=analyze, methods=["POST"])
    app.add_url_rule("/health", "health", lambda: "up")
    return app
