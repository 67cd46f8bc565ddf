"""sayso.livekit in sessions of LiveKit Agents itself. Only the models are stand-ins."""
import asyncio
import unittest

from livekit import rtc
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, Agent, AgentSession, stt, tts
from livekit.agents.voice import io

import sayso.livekit
from harness import HANG_SECONDS

HZ = 16000


def silence():
    return rtc.AudioFrame.create(HZ, 1, HZ // 100)


class Microphone(io.AudioInput):
    async def __anext__(self):
        await asyncio.sleep(0.01)
        return silence()


class Speaker(io.AudioOutput):
    def __init__(self):
        super().__init__(label="test", capabilities=io.AudioOutputCapabilities(pause=False))
        self.is_playing = False

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        self.is_playing = True

    def flush(self):
        super().flush()
        self.finish(interrupted=False)

    def clear_buffer(self):
        self.finish(interrupted=True)

    def finish(self, interrupted):
        if self.is_playing:
            self.is_playing = False
            self.on_playback_finished(playback_position=0.01, interrupted=interrupted)


class Recognizer(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))

    async def _recognize_impl(self, buffer, **_):
        raise NotImplementedError

    def stream(self, *, conn_options=DEFAULT_API_CONNECT_OPTIONS, **_):
        return Recognition(stt=self, conn_options=conn_options)


class Recognition(stt.RecognizeStream):
    async def _run(self):
        for kind, text in [(stt.SpeechEventType.INTERIM_TRANSCRIPT, "it is twenty"),
                           (stt.SpeechEventType.FINAL_TRANSCRIPT, "it is um twenty five dollars")]:
            self._event_ch.send_nowait(stt.SpeechEvent(kind, alternatives=[
                stt.SpeechData(language="en", text=text)]))
        async for _ in self._input_ch:
            pass


class Voice(tts.TTS):
    """A session wants one, though the agent below makes its own sound."""

    def __init__(self):
        super().__init__(capabilities=tts.TTSCapabilities(streaming=False), sample_rate=HZ,
                         num_channels=1)

    def synthesize(self, text, **_):
        raise NotImplementedError


class Assistant(Agent):
    stt_node = sayso.livekit.write(drop_fillers=True)

    def __init__(self):
        super().__init__(instructions="")
        self.said = []
        self.has_spoken = asyncio.Event()

    async def tts_node(self, text, model_settings):
        self.said.append("")
        async for piece in text:
            self.said[-1] += piece
            self.has_spoken.set()
            yield silence()


async def tokens(text, size, then=None):
    for i in range(0, len(text), size):
        yield text[i:i + size]
    if then:
        await then.wait()


class Sessions(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)
        self.agent = Assistant()
        self.session = AgentSession(
            stt=Recognizer(), tts=Voice(), vad=None,
            tts_text_transforms=[sayso.livekit.speak(voice="piper")],
            turn_handling={"turn_detection": "manual", "interruption": {"mode": "vad"}})
        self.heard = asyncio.Queue()
        self.session.on("user_input_transcribed", self.heard.put_nowait)
        self.session.input.audio, self.session.output.audio = Microphone(label="test"), Speaker()
        await self.session.start(self.agent)
        self.addAsyncCleanup(self.session.aclose)

    async def say(self, text):
        await asyncio.wait_for(self.session.say(text).wait_for_playout(), HANG_SECONDS)

    async def test_the_voice_gets_words_and_the_history_what_was_written(self):
        text = "Dr. Lee paid **$12.50** at 9 AM today. It weighs 2 kg."
        for size in 1, 1000:
            await self.say(tokens(text, size))
            self.assertEqual(self.agent.said[-1], "Doctor Lee paid twelve dollars and fifty cents "
                             "at nine eigh M today. It weighs two kilograms.")
            self.assertEqual(self.session.history.messages()[-1].text_content, text)

    async def test_an_interruption_drops_what_is_held(self):
        self.session.say(tokens("It costs $1", 1000, then=asyncio.Event()))
        await asyncio.wait_for(self.agent.has_spoken.wait(), HANG_SECONDS)
        await asyncio.wait_for(self.session.interrupt(), HANG_SECONDS)
        await self.say("5 kg")
        self.assertEqual(self.agent.said, ["It costs ", "five kilograms"])

    async def test_transcripts_are_written(self):
        events = [await asyncio.wait_for(self.heard.get(), HANG_SECONDS) for _ in range(2)]
        self.assertEqual([(event.transcript, event.is_final) for event in events],
                         [("it is 20", False), ("it is $25", True)])
