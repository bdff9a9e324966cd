"""OpenAI's embeddings, also on Azure."""

from analyzer_service.providers.common.api import OPENAI_PREFIX, Api, Endpoint
from analyzer_service.providers.common.shapes import PROMPT, TAG, record

REQUEST = record("model dimensions encoding_format", input=PROMPT, user=TAG)

API = Api([Endpoint(f"{OPENAI_PREFIX}embeddings", REQUEST, is_for_search=True)])
