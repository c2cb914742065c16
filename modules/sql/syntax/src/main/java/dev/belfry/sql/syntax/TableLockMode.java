package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.api.LockStrength;

/**
 * A mode of LOCK TABLE, with the strength of the engine's lock on the table that keeps out at least
 * the same. Every writer holds the table with {@link LockStrength#SHARE}.
 */
public enum TableLockMode {
  ACCESS_SHARE(LockStrength.KEY_SHARE),
  ROW_SHARE(LockStrength.KEY_SHARE),
  ROW_EXCLUSIVE(LockStrength.SHARE),
  SHARE_UPDATE_EXCLUSIVE(LockStrength.NO_KEY_UPDATE),
  SHARE_ROW_EXCLUSIVE(LockStrength.NO_KEY_UPDATE),
  SHARE(LockStrength.NO_KEY_UPDATE),
  EXCLUSIVE(LockStrength.NO_KEY_UPDATE),
  ACCESS_EXCLUSIVE(LockStrength.UPDATE);

  public final LockStrength strength;

  TableLockMode(LockStrength strength) {
    this.strength = strength;
  }

  /** The one whose words come next. */
  static TableLockMode read(TokenStream in) {
    for (TableLockMode mode : values()) {
      if (in.accept(Ascii.toLowerCase(mode.name()).split("_", -1))) {
        return mode;
      }
    }
    throw in.unexpected();
  }
}
