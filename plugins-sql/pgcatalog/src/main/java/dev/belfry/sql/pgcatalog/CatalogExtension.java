package dev.belfry.sql.pgcatalog;

import dev.belfry.sql.pgcatalog.function.AclFunctions;
import dev.belfry.sql.pgcatalog.function.DefinitionFunctions;
import dev.belfry.sql.pgcatalog.function.DescriptionFunctions;
import dev.belfry.sql.pgcatalog.function.PartitionFunctions;
import dev.belfry.sql.pgcatalog.function.PrivilegeFunctions;
import dev.belfry.sql.pgcatalog.function.ServerFunctions;
import dev.belfry.sql.pgcatalog.function.SizeFunctions;
import dev.belfry.sql.pgcatalog.function.StandardFunctions;
import dev.belfry.sql.pgcatalog.model.RelationShape;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The system catalog. */
@Component(service = SqlExtension.class)
public final class CatalogExtension implements SqlExtension {
  @Override
  public String name() {
    return "pgcatalog";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        DefinitionFunctions.class,
        DescriptionFunctions.class,
        SizeFunctions.class,
        PartitionFunctions.class,
        ServerFunctions.class,
        StandardFunctions.class,
        AclFunctions.class,
        PrivilegeFunctions.class);
  }

  @Override
  public List<SqlType> types() {
    return List.of(
        new ExpressionType(),
        new SpelledType("aclitem", 1033, 1034, "[^=]*=[a-zA-Z*]*(/.+)?"),
        new SpelledType("xid", 28, 1011, "\\d{1,10}"),
        new SpelledType("xid8", 5069, 271, "0|[1-9]\\d{0,17}"),
        new SpelledType("pg_lsn", 3220, 3221, "\\p{XDigit}{1,8}/\\p{XDigit}{1,8}"));
  }

  @Override
  public List<SystemRelation> relations() {
    return RelationShape.all().stream()
        .<SystemRelation>map(ComputedRelation::new)
        .toList();
  }
}
