package dev.belfry.spi.registry;

/**
 * One subscriber's LISTEN on one channel or prefix. It starts switched off. Compared by identity.
 * Any thread may read it; it is switched under the engine's publish lock. No method fails.
 */
public final class Interest {
  private static final long OFF = Long.MAX_VALUE;

  private final Subscriber subscriber;
  private final String channel;
  private final boolean prefix;
  private volatile long start = OFF;

  /** An interest that is switched off. */
  public Interest(Subscriber subscriber, String channel) {
    this(subscriber, channel, false);
  }

  private Interest(Subscriber subscriber, String channel, boolean prefix) {
    this.subscriber = subscriber;
    this.channel = channel;
    this.prefix = prefix;
  }

  /** An interest, switched off, in every channel whose name starts with {@code prefix}. */
  public static Interest ofPrefix(Subscriber subscriber, String prefix) {
    return new Interest(subscriber, prefix, true);
  }

  /** Whether {@link #channel} is only the start of a name, and perhaps empty. */
  public boolean isPrefix() {
    return prefix;
  }

  /** Who listens. */
  public Subscriber subscriber() {
    return subscriber;
  }

  /** The channel or prefix, within the subscriber's database. */
  public String channel() {
    return channel;
  }

  /** Whether its LISTEN has committed, and no UNLISTEN since. */
  public boolean isOn() {
    return start != OFF;
  }

  /** Whether an entry of its channel at this offset is to be delivered (N11). */
  public boolean covers(long offset) {
    return offset >= start;
  }

  /** For the engine: covers everything from {@code head} on. */
  public void switchOn(long head) {
    start = head;
  }

  /** For the engine: covers nothing, not even the backlog. */
  public void switchOff() {
    start = OFF;
  }
}
