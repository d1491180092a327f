package dev.instep.simulation.target;

import dev.instep.contracts.target.OtherTypeCases;
import dev.instep.contracts.target.TargetContract;
import dev.instep.simulation.chance.Dice;
import dev.instep.simulation.chance.Timeline;
import dev.instep.simulation.chance.Wire;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;

/** The simulation's target behaves as a real one must. */
class MemoryTargetTest extends TargetContract implements OtherTypeCases {
    private final Timeline timeline = new Timeline(false);
    private final Server server = new Server(timeline);
    private final Dice dice = new Dice(1);

    @Override
    protected Target connect(String pipeline) {
        return new MemoryTarget(server, pipeline, Wire.SOUND, dice);
    }

    @Override
    public void flush() {
        server.flush();
    }

    @Override
    public void plantOtherType(Space view, byte[] key) {
        server.keys().put(Keyspace.text(key), Key.OF_ANOTHER_TYPE);
    }

    @Override
    public void letTimePass(Target target, long ms) {
        timeline.pass(ms);
    }
}
