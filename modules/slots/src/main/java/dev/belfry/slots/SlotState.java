package dev.belfry.slots;

/** The life of a slot. */
public enum SlotState {
  /** Grants leases. A swap or a departing plugin leads to {@link #DRAINING}. */
  SERVING,
  /** New leases wait. The last one's end leads on; a chosen swap may give up and serve again. */
  DRAINING,
  /** No lease counts. The new plugin or the old one resumes, or else the slot falls vacant. */
  HANDING_OVER,
  /** The contents are saved, and callers wait for a bounded time for a plugin to arrive. */
  VACANT,
  /** The engine has closed. */
  CLOSED
}
