package dev.belfry.protocol;

/** Why a conversation cannot go on. Running it again too soon only gives the same answer. */
public enum Pause {
  /** It needs a message from the client, or a notification. */
  INPUT,
  /** It has filled its buffer, or had its share of an event loop. */
  YIELD,
  /** Its next step may take any time, but often takes little. */
  THREAD,
  /** Its next step is known to block, or to take long. */
  WAIT,
  /** It awaits a commit. */
  COMMIT,
  /** The client has said goodbye. */
  END
}
