"""Items and episodes for reinforcement learning, which every framework's environment shares."""
