package dev.belfry.notify.roster;

import dev.belfry.spi.registry.Interest;

/**
 * An interest with the offset from which it counts. It starts switched off. Any thread may read it;
 * it is switched under the publish lock.
 */
public final class SwitchedInterest implements Interest {
  private static final long OFF = Long.MAX_VALUE;

  private final ListenerPosition subscriber;
  private final String channel;
  private final boolean prefix;
  private volatile long start = OFF;

  /** An interest that is switched off. */
  public SwitchedInterest(ListenerPosition subscriber, String channel) {
    this(subscriber, channel, false);
  }

  private SwitchedInterest(ListenerPosition subscriber, String channel, boolean prefix) {
    this.subscriber = subscriber;
    this.channel = channel;
    this.prefix = prefix;
  }

  /** An interest, switched off, in every channel whose name starts with {@code prefix}. */
  public static SwitchedInterest ofPrefix(ListenerPosition subscriber, String prefix) {
    return new SwitchedInterest(subscriber, prefix, true);
  }

  @Override
  public boolean isPrefix() {
    return prefix;
  }

  @Override
  public ListenerPosition subscriber() {
    return subscriber;
  }

  @Override
  public String channel() {
    return channel;
  }

  @Override
  public boolean isOn() {
    return start != OFF;
  }

  /** Whether an entry of its channel at this offset is to be delivered (N11). */
  public boolean covers(long offset) {
    return offset >= start;
  }

  /** Covers everything from {@code head} on. */
  public void switchOn(long head) {
    start = head;
  }

  /** Covers nothing, not even the backlog. */
  public void switchOff() {
    start = OFF;
  }
}
