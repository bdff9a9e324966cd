"""Every field that a provider's SDK knows has a shape. A newer SDK fails here until it has."""

import anthropic.types.beta as anthropic
import openai.types
import openai.types.chat as chat
import openai.types.responses as responses
import pytest
from google.genai import types as google

from analyzer_service.providers import anthropic as messages
from analyzer_service.providers import gemini, openai_chat, openai_embeddings, openai_responses
from analyzer_service.providers.common.shapes import Kind
from tests.sdk_samples import samples

GENERATION = gemini.REQUEST.fields
# What Google's SDK uses itself, and does not send or get
OF_THE_SDK = {"sdkHttpResponse", "automaticFunctionCallingHistory", "parsed"}


def unclassified(node, shape, path=()):
    if isinstance(node, list):
        return {found for item in node for found in unclassified(item, shape, path)}
    if not isinstance(node, dict):
        return set()
    if shape.types and isinstance(node.get("type"), str) and node["type"] != "text?":
        path = (*path, f"({node['type']})")
        if not (shape := shape.variant(node)):
            return {"/".join(path)}
    if shape.kind is not Kind.TEXT or (shape.unread and not shape.fields):
        return set()
    if shape.unread and shape.unread(node) == "media":
        return set()
    found = set()
    for key, value in node.items():
        own = shape.field(key) or shape.fields.get("*")
        found |= unclassified(value, own, (*path, key)) if own else {"/".join((*path, key))}
    return found


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        (chat.completion_create_params.CompletionCreateParamsStreaming, openai_chat.REQUEST),
        (openai.types.completion_create_params.CompletionCreateParamsBase, openai_chat.REQUEST),
        (chat.ChatCompletion, openai_chat.RESPONSE),
        (chat.ChatCompletionChunk, openai_chat.RESPONSE),
        (openai.types.Completion, openai_chat.RESPONSE),
        (openai.types.EmbeddingCreateParams, openai_embeddings.REQUEST),
        (responses.response_create_params.ResponseCreateParamsStreaming, openai_responses.REQUEST),
        (responses.ResponseCompactParams, openai_responses.REQUEST),
        (responses.InputTokenCountParams, openai_responses.REQUEST),
        (responses.Response, openai_responses.RESPONSE),
        (responses.CompactedResponse, openai_responses.RESPONSE),
        (responses.ResponseStreamEvent, openai_responses.EVENT),
        (anthropic.message_create_params.MessageCreateParamsStreaming, messages.REQUEST),
        (anthropic.MessageCountTokensParams, messages.REQUEST),
        (anthropic.BetaMessage, messages.RESPONSE),
        (anthropic.BetaRawMessageStreamEvent, messages.EVENT),
        (google.Content, GENERATION["contents"]),
        (google.Tool, GENERATION["tools"]),
        (google.ToolConfig, GENERATION["tool_config"]),
        (google.GenerationConfig, GENERATION["generation_config"]),
        (google.GenerateContentResponse, gemini.RESPONSE),
    ],
    ids=lambda one: getattr(one, "__name__", ""),
)
def test_every_field_of_an_sdk_is_classified(kind, shape):
    bodies = samples(kind, "text?")
    assert bodies
    assert sorted(unclassified(bodies, shape) - OF_THE_SDK) == []


def test_a_new_field_and_a_new_type_would_show():
    body = {"messages": [{"role": "user", "mood": "", "content": [{"type": "smell"}]}]}
    assert unclassified(body, messages.REQUEST) == {"messages/mood", "messages/content/(smell)"}
