package dev.belfry.scan.handoff;

import dev.belfry.spi.scan.LeafWalker;
import dev.belfry.spi.scan.Participant;

/**
 * One worker's side of the protocol. It seizes as a <em>stepper</em>, which only follows sibling
 * links, and failing that as a <em>starter</em>, which can also descend (P2). Each leaf is a unit.
 */
final class HandoffParticipant implements Participant {
  private final SharedPosition shared;
  private final LeafWalker walker;

  /** Whether it has asked for, or met, a descent that may not have been made yet. */
  private boolean descentPending;

  private long unit = -1;

  HandoffParticipant(SharedPosition shared, LeafWalker walker) {
    this.shared = shared;
    this.walker = walker;
  }

  @Override
  public boolean advance() {
    boolean onLeaf = unit >= 0 && seizeAsStepper();
    if (!onLeaf && !seizeAsStarter()) { // P7
      return false;
    }
    unit = shared.release(walker.leafId(), walker.siblingId());
    switch (walker.read()) {
      case STEP -> {}
      case DESCEND -> {
        descentPending = true;
        shared.schedule(walker.leafId(), walker.save());
      }
      case END -> markDone();
    }
    return true;
  }

  @Override
  public long unit() {
    return unit;
  }

  @Override
  public boolean endedUnit() {
    return true;
  }

  private boolean seizeAsStepper() {
    if (!descentPending && seize(false)) {
      return true;
    }
    markDone();
    return false;
  }

  private boolean seizeAsStarter() {
    descentPending = false;
    return seize(true);
  }

  /** If it gets the position, it goes to the next leaf. */
  private boolean seize(boolean starter) {
    switch (shared.seize(starter)) {
      case FIRST_DESCENT -> walker.descend();
      case SCHEDULED_DESCENT -> {
        walker.restore(shared.savedTarget());
        walker.descend();
      }
      case STEP -> walker.stepTo(shared.nextLeaf());
      case DESCENT_PENDING -> {
        descentPending = true;
        return false;
      }
      case DONE -> {
        return false;
      }
    }
    return true;
  }

  /** With a descent pending, having no next leaf means "descend again", and not the end (P9). */
  private void markDone() {
    if (!descentPending) {
      shared.stop();
    }
  }
}
