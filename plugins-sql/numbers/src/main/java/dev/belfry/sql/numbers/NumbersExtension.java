package dev.belfry.sql.numbers;

import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The operators, casts and functions of numbers. */
@Component(service = SqlExtension.class)
public final class NumbersExtension implements SqlExtension {
  @Override
  public String name() {
    return "numbers";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        IntegerArithmetic.class,
        NumericArithmetic.class,
        FloatArithmetic.class,
        NumberCasts.class,
        RealArithmetic.class,
        IntegerFunctions.class,
        NumericFunctions.class,
        NumericPowers.class,
        FloatFunctions.class,
        Trigonometry.class,
        SpecialFunctions.class,
        Buckets.class,
        RandomNumbers.class,
        ByteSizes.class,
        BinaryForms.class,
        NumberFormatting.class,
        Series.class);
  }
}
