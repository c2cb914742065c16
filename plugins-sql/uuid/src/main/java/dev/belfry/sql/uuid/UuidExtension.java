package dev.belfry.sql.uuid;

import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.UUID;
import org.osgi.service.component.annotations.Component;

/** Makes UUIDs. */
@Component(service = SqlExtension.class)
@SqlTraits(quick = true)
public final class UuidExtension implements SqlExtension {
  @Override
  public String name() {
    return "uuid";
  }

  @SqlFunction
  static UUID genRandomUuid() {
    return UUID.randomUUID();
  }
}
