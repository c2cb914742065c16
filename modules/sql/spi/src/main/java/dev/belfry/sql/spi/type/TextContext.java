package dev.belfry.sql.spi.type;

import java.time.Instant;
import java.time.ZoneId;
import org.osgi.annotation.versioning.ProviderType;

/** What the text of a value may depend on. */
@ProviderType
public interface TextContext {
  /** The zone in which instants are shown, and in which a time is read that names none. */
  ZoneId zone();

  /** When the transaction began. */
  Instant now();

  /** The session's choice of spellings. */
  default TextStyle style() {
    return TextStyle.DEFAULT;
  }

  /** What the texts of {@code regclass} and the like refer to. */
  default ObjectNames names() {
    return ObjectNames.NONE;
  }

  /** For text outside any transaction. */
  static TextContext in(ZoneId zone) {
    return new TextContext() {
      @Override
      public ZoneId zone() {
        return zone;
      }

      @Override
      public Instant now() {
        return Instant.now();
      }
    };
  }
}
