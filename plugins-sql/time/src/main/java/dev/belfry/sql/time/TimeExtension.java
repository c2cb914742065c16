package dev.belfry.sql.time;

import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Intervals, and the operators, casts and functions of dates and times. */
@Component(service = SqlExtension.class)
public final class TimeExtension implements SqlExtension {
  @Override
  public String name() {
    return "time";
  }

  @Override
  public List<SqlType> types() {
    return List.of(IntervalType.INTERVAL, TimeOfDayType.TIME, ZonedTimeType.TIMETZ);
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        CurrentTime.class,
        TimeCasts.class,
        TimeArithmetic.class,
        IntervalArithmetic.class,
        ClockArithmetic.class,
        ZoneShifts.class,
        Extraction.class,
        Truncation.class,
        Ages.class,
        Overlaps.class,
        TimeConstructors.class,
        TimeSeries.class,
        TimeAggregates.class,
        TimeFormatting.class);
  }
}
