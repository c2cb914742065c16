package dev.belfry.notify;

import dev.belfry.spi.queue.ByteQueue;

/** A queue with its directory, and how far a swap has filled it. */
final class RunningQueue {
  final ByteQueue queue;
  final String directoryName;

  /** The queue's head, until it takes over. Only the swap's thread uses it. */
  long copied;

  RunningQueue(ByteQueue queue, String directoryName, long start) {
    this.queue = queue;
    this.directoryName = directoryName;
    this.copied = start;
  }
}
