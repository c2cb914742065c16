package dev.belfry.testkit.support;

/** How much work a slow test does: little by default, and more with {@code -Dbelfry.test.full}. */
public final class TestSize {
  private static final boolean FULL = Boolean.getBoolean("belfry.test.full");

  private TestSize() {}

  public static int of(int brief, int full) {
    return FULL ? full : brief;
  }

  /** The same, unless the test's own system property gives a size. */
  public static int of(String property, int brief, int full) {
    return Integer.getInteger(property, of(brief, full));
  }
}
