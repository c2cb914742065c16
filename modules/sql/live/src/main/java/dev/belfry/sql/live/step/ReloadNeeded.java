package dev.belfry.sql.live.step;

/** Ends a pass that cannot go on by differences, or for which loading anew has become cheaper. */
public final class ReloadNeeded extends RuntimeException {

  private static final long serialVersionUID = 1;

  ReloadNeeded() {
    super(null, null, false, false);
  }
}
