#!/usr/bin/env python3
"""A LiveKit agent that answers a recorded question, with sayso on both sides of the model.

    pip install '.[livekit]' livekit-plugins-openai
    OPENAI_API_KEY=... examples/livekit_agent.py question.wav reply.wav

The question is mono, of 16 bits. OPENAI_BASE_URL names another server with the same API. In a live
agent, `session.start(..., room=ctx.room)` brings the input and output that the files stand for.
"""
import asyncio
import sys
import wave

from livekit import rtc
from livekit.agents import Agent, AgentSession, ConversationItemAddedEvent
from livekit.agents.voice import io
from livekit.plugins import openai

import sayso.livekit

REPLY_HZ = 24000


class Assistant(Agent):
    stt_node = sayso.livekit.write()


class Microphone(io.AudioInput):
    """Plays a file, and then silence."""

    def __init__(self, file: wave.Wave_read) -> None:
        super().__init__(label="question")
        self.file = file

    async def __anext__(self) -> rtc.AudioFrame:
        n_samples = self.file.getframerate() // 10
        sound = self.file.readframes(n_samples)
        await asyncio.sleep(0 if sound else 0.1)
        return rtc.AudioFrame(sound.ljust(2 * n_samples, b"\0"), self.file.getframerate(), 1,
                              n_samples)


class Speaker(io.AudioOutput):
    def __init__(self, file: wave.Wave_write) -> None:
        super().__init__(label="reply", capabilities=io.AudioOutputCapabilities(pause=False),
                         sample_rate=REPLY_HZ)
        self.file = file

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        self.file.writeframes(frame.data)

    def flush(self) -> None:
        super().flush()
        self.on_playback_finished(playback_position=self.file.tell() / REPLY_HZ, interrupted=False)

    def clear_buffer(self) -> None:
        """A file plays at once, so nothing waits."""


async def answer(question: wave.Wave_read, reply: wave.Wave_write) -> None:
    session = AgentSession(
        stt=openai.STT(), llm=openai.LLM(), tts=openai.TTS(model="tts-1", response_format="pcm"),
        tts_text_transforms=[sayso.livekit.speak()],
        turn_handling={"turn_detection": "vad", "interruption": {"mode": "vad"}})
    answered = asyncio.Event()

    def show(event: ConversationItemAddedEvent) -> None:
        if event.item.type == "message":
            print(f"{event.item.role}: {event.item.text_content}")
            if event.item.role == "assistant":
                answered.set()

    session.on("conversation_item_added", show)
    session.on("close", lambda _: answered.set())
    session.input.audio, session.output.audio = Microphone(question), Speaker(reply)
    await session.start(Assistant(instructions="You are a shop's assistant. Be brief."))
    await answered.wait()
    await session.aclose()


with wave.open(sys.argv[1], "rb") as question_file, wave.open(sys.argv[2], "wb") as reply_file:
    reply_file.setparams((1, 2, REPLY_HZ, 0, "NONE", ""))
    asyncio.run(answer(question_file, reply_file))
