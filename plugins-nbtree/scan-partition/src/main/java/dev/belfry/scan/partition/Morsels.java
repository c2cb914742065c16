package dev.belfry.scan.partition;

import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.LeafWalker;
import dev.belfry.spi.scan.LeafWalker.Move;
import dev.belfry.spi.scan.Participant;
import dev.belfry.spi.scan.Position;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The morsels of one scan. Each is a unit, and lies between two neighbouring boundaries. */
final class Morsels implements Coordinator {
  private final List<Position> boundaries;
  private final AtomicLong taken = new AtomicLong();
  private volatile boolean stopped;

  Morsels(List<Position> boundaries) {
    this.boundaries = boundaries;
  }

  @Override
  public Participant join(LeafWalker walker) {
    return new Taker(walker);
  }

  @Override
  public void stop() {
    stopped = true;
  }

  private final class Taker implements Participant {
    private final LeafWalker walker;
    private long morsel = -1;
    private Move move = Move.END;

    Taker(LeafWalker walker) {
      this.walker = walker;
    }

    @Override
    public boolean advance() {
      if (stopped) {
        return false;
      }
      switch (move) {
        case STEP -> walker.stepTo(walker.siblingId());
        case DESCEND -> walker.descend();
        case END -> {
          morsel = taken.getAndIncrement();
          if (morsel > boundaries.size()) {
            return false;
          }
          if (!confineTo((int) morsel)) {
            return true;
          }
          walker.descend();
        }
      }
      move = walker.read();
      return true;
    }

    @Override
    public long unit() {
      return morsel;
    }

    @Override
    public boolean endedUnit() {
      return move == Move.END;
    }

    private boolean confineTo(int number) {
      return walker.confine(
          number == 0 ? null : boundaries.get(number - 1),
          number == boundaries.size() ? null : boundaries.get(number));
    }
  }
}
