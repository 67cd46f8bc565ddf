#!/usr/bin/env python3
"""A Pipecat agent that answers a recorded question, with sayso on both sides of the model.

    pip install '.[pipecat]'
    OPENAI_API_KEY=... examples/pipecat_agent.py question.wav reply.wav

The question is mono, of 16 bits. OPENAI_BASE_URL names another server with the same API. In a live
agent, a transport's input and output stand where the files do.
"""
import asyncio
import os
import sys
import wave

from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.openai.stt import OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.workers.runner import WorkerRunner

from sayso.pipecat import Speak, Write

REPLY_HZ = 24000


async def answer(question: wave.Wave_read, reply: wave.Wave_write) -> None:
    server = {"api_key": os.environ["OPENAI_API_KEY"], "base_url": os.getenv("OPENAI_BASE_URL")}
    context = LLMContext([{"role": "system", "content": "You are a shop's assistant. Be brief."}])
    user, assistant = LLMContextAggregatorPair(context)
    worker = PipelineWorker(
        Pipeline([OpenAISTTService(**server), Write(), user, OpenAILLMService(**server),
                  Speak(OpenAITTSService(**server)), assistant]),
        params=PipelineParams(audio_in_sample_rate=question.getframerate(),
                              audio_out_sample_rate=REPLY_HZ), enable_rtvi=False)

    async def record(_: object, frame: frames.TTSAudioRawFrame) -> None:
        reply.writeframes(frame.audio)

    async def hang_up(*_: object) -> None:
        await worker.stop_when_done()

    worker.set_reached_downstream_filter((frames.TTSAudioRawFrame,))
    worker.add_event_handler("on_frame_reached_downstream", record)
    assistant.add_event_handler("on_assistant_turn_stopped", hang_up)
    sound = question.readframes(question.getnframes())
    await worker.queue_frames([frames.VADUserStartedSpeakingFrame(),
                               frames.InputAudioRawFrame(sound, question.getframerate(), 1),
                               frames.VADUserStoppedSpeakingFrame()])
    runner = WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()
    for message in context.get_messages()[1:]:
        print(f"{message['role']}: {message['content']}")


with wave.open(sys.argv[1], "rb") as question_file, wave.open(sys.argv[2], "wb") as reply_file:
    reply_file.setparams((1, 2, REPLY_HZ, 0, "NONE", ""))
    asyncio.run(answer(question_file, reply_file))
