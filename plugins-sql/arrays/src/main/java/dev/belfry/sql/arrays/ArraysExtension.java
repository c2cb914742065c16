package dev.belfry.sql.arrays;

import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The operators, functions and aggregates of arrays. */
@Component(service = SqlExtension.class)
public final class ArraysExtension implements SqlExtension {
  @Override
  public String name() {
    return "arrays";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        Bounds.class,
        Building.class,
        Assigning.class,
        Searching.class,
        Reordering.class,
        Delimited.class,
        ArrayAggregates.class);
  }
}
