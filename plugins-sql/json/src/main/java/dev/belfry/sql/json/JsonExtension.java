package dev.belfry.sql.json;

import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The types json, jsonb and jsonpath, with their operators and functions. */
@Component(service = SqlExtension.class)
public final class JsonExtension implements SqlExtension {
  @Override
  public String name() {
    return "json";
  }

  @Override
  public List<SqlType> types() {
    return List.of(JsonType.JSON, JsonbType.JSONB, PathType.JSONPATH);
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        JsonCasts.class,
        Extraction.class,
        Expansion.class,
        Containment.class,
        Editing.class,
        Subscripts.class,
        Rendering.class,
        Construction.class,
        JsonAggregates.class,
        Records.class,
        PathFunctions.class,
        ZonedPathFunctions.class);
  }
}
