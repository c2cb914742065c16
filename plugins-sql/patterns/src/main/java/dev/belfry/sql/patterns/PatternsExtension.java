package dev.belfry.sql.patterns;

import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Regular expressions and SIMILAR TO. */
@Component(service = SqlExtension.class)
public final class PatternsExtension implements SqlExtension {
  @Override
  public String name() {
    return "patterns";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        RegexSearch.class, RegexPositions.class, RegexReplacement.class, SimilarTo.class);
  }
}
