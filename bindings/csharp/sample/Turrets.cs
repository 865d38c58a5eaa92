// Sixteen turrets share one agent, and learn to turn towards their targets. A shipped game would then load the policy.
using System;
using RLCore;

static class Turrets
{
    const int Count = 16, FramesPerTarget = 20;
    static readonly Random Dice = new Random(1);

    // Arrays that are made once, so that a frame makes no garbage.
    static readonly float[] angles = new float[Count], turns = new float[Count], rewards = new float[Count];
    static readonly End[] ends = new End[Count];

    static int Main()
    {
        byte[] saved;
        using (var agent = new Agent("ppo", "slots=16 observation_shape=1 action_low=-0.3 action_high=0.3 gamma=0.8"))
        {
            for (int frame = 0; frame < 2000; frame++)
            {
                if (frame % FramesPerTarget == 0) PickTargets();
                agent.Act(angles, turns);
                Turn(lastFrame: (frame + 1) % FramesPerTarget == 0);
                agent.Observe(rewards, ends, finalObservations: angles);
                agent.Learn(maxUpdates: 2); // or maxMicroseconds: 2000, which depends on the machine
                if (frame % 200 == 199)
                    Console.WriteLine($"frame {frame + 1,4}: return {agent.Metric("episode_return"):F1}");
            }
            using (Policy policy = agent.CreatePolicy()) saved = policy.ToBytes();
        }

        using (Policy shipped = Policy.FromBytes(saved))
        {
            PickTargets();
            for (int frame = 0; frame < FramesPerTarget; frame++)
            {
                shipped.Act(angles, turns);
                Turn(lastFrame: false);
            }
        }
        int aimed = Array.FindAll(angles, angle => Math.Abs(angle) < 0.1f).Length;
        Console.WriteLine($"{aimed} of {Count} turrets are on target.");
        return aimed == Count ? 0 : 1;
    }

    static void PickTargets()
    {
        for (int i = 0; i < Count; i++) angles[i] = (float)(4 * Dice.NextDouble() - 2);
    }

    static void Turn(bool lastFrame)
    {
        for (int i = 0; i < Count; i++)
        {
            angles[i] -= turns[i];
            rewards[i] = -Math.Abs(angles[i]);
            ends[i] = lastFrame ? End.Truncated : End.None;
        }
    }
}
