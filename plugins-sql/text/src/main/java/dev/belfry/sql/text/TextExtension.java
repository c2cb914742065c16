package dev.belfry.sql.text;

import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The operators and functions of texts and byte strings. */
@Component(service = SqlExtension.class)
public final class TextExtension implements SqlExtension {
  @Override
  public String name() {
    return "text";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        TextFunctions.class,
        Concatenation.class,
        Like.class,
        Substrings.class,
        Searching.class,
        ByteStrings.class,
        Digests.class,
        TextHashes.class,
        Encodings.class,
        Unicode.class,
        Quoting.class,
        Formatting.class);
  }
}
