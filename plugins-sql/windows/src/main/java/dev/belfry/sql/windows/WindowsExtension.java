package dev.belfry.sql.windows;

import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The functions that rank a row in its partition, or look at other rows of it. */
@Component(service = SqlExtension.class)
public final class WindowsExtension implements SqlExtension {
  @Override
  public String name() {
    return "windows";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(Ranks.class, OtherRows.class, HypotheticalRanks.class);
  }
}
