package dev.belfry.sql.types;

import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The functions of enums and rows, and the casts of object identifiers. */
@Component(service = SqlExtension.class)
public final class TypesExtension implements SqlExtension {
  @Override
  public String name() {
    return "types";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        EnumFunctions.class,
        RowAggregates.class,
        InputChecks.class,
        IdentifierCasts.class,
        NameLookups.class);
  }
}
