"""The exchange between the policy and a task."""

import asyncio

import verifiers.v1 as vf
from verifiers.v1.harnesses.null import NullHarnessConfig

from unseen._types import InputError
from unseen.integrations.verifiers._taskset import UnseenTask


class UnseenEnvConfig(vf.EnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(
        harness=NullHarnessConfig(id="null"), runtime=vf.SubprocessConfig()
    )
    """The policy. It has no tools, so it needs no sandbox."""


class UnseenEnv(vf.Env[UnseenEnvConfig]):
    """Answers each reply until the episode is over."""

    def __init__(self, config: UnseenEnvConfig) -> None:
        super().__init__(config)
        harness = vf.load_harness(config.agent_harnesses()["agent"])
        if harness.EXECUTES_CODE and isinstance(config.agent.runtime, vf.SubprocessConfig):
            raise InputError(
                f"the {harness.config.id} harness would give the policy a shell on this machine, "
                "where it could read the answers: keep the null harness, or choose a sandbox "
                "with --env.agent.runtime.type"
            )

    async def run(self, task: UnseenTask, agents: vf.Agents) -> None:
        episode, feedback = task.start(), None
        async with agents.agent.interaction(task) as interaction:
            while episode.outcome is None:
                segment = await interaction.turn(feedback)
                if segment.terminated:
                    break
                messages = [message.model_dump() for message in segment.messages]
                feedback = await asyncio.to_thread(episode.respond, messages)
