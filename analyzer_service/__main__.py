from analyzer_service.cli import main

main(prog_name="pii-sidecar")
