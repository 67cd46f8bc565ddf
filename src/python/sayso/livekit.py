"""sayso in a LiveKit agent: `write` after the recognizer, and `speak` before the voice.

    class Assistant(Agent):
        stt_node = sayso.livekit.write()

    session = AgentSession(..., tts_text_transforms=[sayso.livekit.speak()])

Keywords are those of `sayso.write` and `sayso.speak`.
"""
from __future__ import annotations

from collections.abc import AsyncIterable, Callable
from contextlib import aclosing
from dataclasses import replace

from livekit.agents import Agent, ModelSettings
from livekit.agents.stt import SpeechEvent
from livekit.rtc import AudioFrame

from ._options import OptionValue
from ._pipeline import Pipeline

__all__ = ["speak", "write"]


def speak(**options: OptionValue) -> Callable[[AsyncIterable[str]], AsyncIterable[str]]:
    """A transform for `tts_text_transforms`. Each reply is a stream of its own, so an interrupted
    one leaves nothing behind. `markup` is "markdown" unless it is given."""
    options = {"markup": "markdown", "invalid": "replace", **options}
    return Pipeline("speak", **options).stream


def write(**options: OptionValue
          ) -> Callable[[Agent, AsyncIterable[AudioFrame], ModelSettings],
                        AsyncIterable[SpeechEvent]]:
    """An agent's `stt_node`: the default one, with each transcript written up, final or not."""
    options.setdefault("invalid", "replace")
    pipeline = Pipeline("write", **options)

    async def stt_node(agent: Agent, audio: AsyncIterable[AudioFrame],
                       model_settings: ModelSettings) -> AsyncIterable[SpeechEvent]:
        async with aclosing(Agent.default.stt_node(agent, audio, model_settings)) as events:
            async for event in events:
                yield replace(event, alternatives=[replace(heard, text=pipeline(heard.text))
                                                   for heard in event.alternatives])

    return stt_node
