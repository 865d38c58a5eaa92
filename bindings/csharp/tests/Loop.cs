using System;
using System.Linq;
using RLCore;

/// <summary>An agent on eight copies of CartPole.</summary>
sealed class Loop : IDisposable
{
    const int Count = 8;
    public readonly Agent Agent;
    readonly Env env = new Env("CartPole-v1", Count);
    readonly float[] observations = new float[4 * Count], finals = new float[4 * Count];
    readonly float[] actions = new float[Count], rewards = new float[Count];
    readonly End[] ends = new End[Count];

    public Loop(string algorithm)
    {
        using (Config config = env.CreateConfig(algorithm, $"slots={Count}")) Agent = new Agent(config);
        env.Reset(observations);
    }

    public void Play(int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            Agent.Act(observations, actions);
            env.Step(actions, observations, rewards, ends, finals);
            Agent.Observe(rewards, ends, finals);
            Agent.Learn();
        }
    }

    public double Score()
    {
        using (Policy policy = Agent.CreatePolicy()) return policy.Evaluate(env, 20, seed: 99).Average();
    }

    public void Dispose()
    {
        Agent.Dispose();
        env.Dispose();
    }
}
