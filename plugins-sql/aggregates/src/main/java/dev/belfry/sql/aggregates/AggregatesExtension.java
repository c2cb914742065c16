package dev.belfry.sql.aggregates;

import static dev.belfry.api.Aggregate.Function.AVG;
import static dev.belfry.api.Aggregate.Function.COUNT;
import static dev.belfry.api.Aggregate.Function.MAX;
import static dev.belfry.api.Aggregate.Function.MIN;
import static dev.belfry.api.Aggregate.Function.SUM;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The aggregates. Those in this class are the ones that the engine's scans can compute too. */
@Component(service = SqlExtension.class)
@SqlTraits(volatility = IMMUTABLE, quick = true)
public final class AggregatesExtension implements SqlExtension {
  @Override
  public String name() {
    return "aggregates";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        AggregatesExtension.class,
        Folds.class,
        Joining.class,
        Variances.class,
        Regression.class,
        OrderedSets.class);
  }

  @SqlAggregate(inScan = COUNT)
  static Count count() {
    return new Count();
  }

  @SqlAggregate(value = "sum", inScan = SUM)
  static IntegerSum sumOfIntegers() {
    return new IntegerSum();
  }

  @SqlAggregate(value = "sum", inScan = SUM)
  static ExactSum exactSum() {
    return new ExactSum();
  }

  @SqlAggregate(value = "sum", inScan = SUM)
  static FloatSum sumOfFloats() {
    return new FloatSum();
  }

  @SqlAggregate(value = "avg", inScan = AVG)
  static ExactSum.Average exactAverage() {
    return new ExactSum.Average();
  }

  @SqlAggregate(value = "avg", inScan = AVG)
  static FloatSum.Average averageOfFloats() {
    return new FloatSum.Average();
  }

  @SqlAggregate(
      inScan = MIN,
      forEach = {
        "int2",
        "int4",
        "int8",
        "numeric",
        "float8",
        "text",
        "bytea",
        "date",
        "timestamp",
        "timestamptz"
      })
  static Extreme min(SqlType type) {
    return Extreme.smallest(type);
  }

  @SqlAggregate(
      inScan = MAX,
      forEach = {
        "int2",
        "int4",
        "int8",
        "numeric",
        "float8",
        "text",
        "bytea",
        "date",
        "timestamp",
        "timestamptz"
      })
  static Extreme max(SqlType type) {
    return Extreme.largest(type);
  }
}
