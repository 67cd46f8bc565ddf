"""sayso.pipecat in pipelines of Pipecat itself. Only the voice is a stand-in."""
import asyncio
import unittest

from loguru import logger
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMAssistantAggregator
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.tests.utils import run_test

from harness import HANG_SECONDS
from sayso.pipecat import Speak, Write

logger.remove()

REPLY = "Dr. Lee paid **$1,250.50** at 9 AM. Run:\n\n```\nls. Then 5.\n```\n\nIt weighs 2 kg."
SPOKEN = ["Doctor Lee paid one thousand two hundred fifty dollars and fifty cents at nine eigh M.",
          "Run:", "Code block.", "It weighs two kilograms."]


class Voice(TTSService):
    def __init__(self, times_words=False):
        super().__init__(push_start_frame=True, push_stop_frames=True,
                         push_text_frames=not times_words, stop_frame_timeout_s=HANG_SECONDS,
                         settings=TTSSettings(model=None, voice=None, language=None))
        self.times_words = times_words
        self.said = []
        self.has_spoken = asyncio.Event()

    async def run_tts(self, text, context_id):
        self.said.append(text)
        self.has_spoken.set()
        yield frames.TTSAudioRawFrame(bytes(320), self.sample_rate, 1, context_id=context_id)
        if self.times_words:
            await self.add_word_timestamps([(word, 0.0) for word in text.split()], context_id)


class Interrupter(FrameProcessor):
    """At a mark, waits for the voice to start, interrupts it, and sends the next reply."""

    def __init__(self, voice, next_reply):
        super().__init__()
        self.voice, self.next_reply = voice, next_reply

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if not isinstance(frame, frames.EndFrame):
            return await self.push_frame(frame, direction)
        await self.voice.has_spoken.wait()
        await self.push_frame(frames.InterruptionFrame())
        await self.voice.was_interrupted.wait()
        for following in [*self.next_reply, frame]:
            await self.push_frame(following)


class InterruptedVoice(Voice):
    def __init__(self):
        super().__init__()
        self.was_interrupted = asyncio.Event()

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.InterruptionFrame):
            self.was_interrupted.set()


def reply(text, size=3):
    return [frames.LLMFullResponseStartFrame(),
            *(frames.LLMTextFrame(text[i:i + size]) for i in range(0, len(text), size)),
            frames.LLMFullResponseEndFrame()]


async def run(processors, sent):
    asyncio.get_running_loop().set_debug(False)
    down, up = await asyncio.wait_for(
        run_test(Pipeline(processors), frames_to_send=sent, start_timeout=HANG_SECONDS),
        HANG_SECONDS)
    assert not [frame for frame in up if isinstance(frame, frames.ErrorFrame)], up
    return down


class Speaking(unittest.IsolatedAsyncioTestCase):
    async def test_the_voice_gets_words_however_the_reply_is_cut(self):
        for size in 1, 3, 1000:
            voice = Voice()
            await run([Speak(voice, voice="piper")], reply(REPLY, size))
            self.assertEqual(voice.said, SPOKEN)

    async def test_the_context_keeps_what_was_written(self):
        text = "It is **$5.50** for 2 kg. Dr. Lee opens at 9 AM!"
        for times_words in False, True:
            context = LLMContext()
            await run([Speak(Voice(times_words)), LLMAssistantAggregator(context)], reply(text))
            self.assertEqual(context.get_messages(), [{"role": "assistant", "content": text}])

    async def test_a_reply_leaves_nothing_to_the_next(self):
        voice = Voice()
        await run([Speak(voice)], [*reply("Pay $5"), *reply("```\nls"), *reply("million 2")])
        self.assertEqual(voice.said, ["Pay five dollars", "Code block.", "million two"])

    async def test_an_interruption_drops_what_is_held(self):
        voice = InterruptedVoice()
        await run([Interrupter(voice, reply("5 kg.")), Speak(voice)],
                  reply("Hello there. It costs $1", 1000)[:-1])
        self.assertEqual(voice.said, ["Hello there.", "five kilograms."])

    async def test_a_greeting_is_read_and_silent_text_is_not(self):
        voice = Voice()
        silent = reply("Only 3 shown.")
        for frame in silent:
            frame.skip_tts = True
        await run([Speak(voice, lexicon={"acme": "ack me"})],
                  [frames.TTSSpeakFrame("Acme opens at 8:30."), *silent])
        self.assertEqual(voice.said, ["ack me opens at eight thirty."])


class Writing(unittest.IsolatedAsyncioTestCase):
    async def test_transcripts_are_written_and_other_text_is_not(self):
        down = await run([Write(drop_fillers=True)], [
            frames.InterimTranscriptionFrame("it is twenty", "ann", "now"),
            frames.TranscriptionFrame("it is um twenty five dollars", "ann", "now"),
            frames.TextFrame("twenty five")])
        self.assertEqual([frame.text for frame in down], ["it is 20", "it is $25", "twenty five"])
