package dev.belfry.sql.aggregates;

import dev.belfry.sql.spi.error.SqlError;

/**
 * The sums of pairs of floats, and those of their squared and multiplied deviations from the means.
 * Those are updated as Youngs and Cramer do, which loses no digits where values are close together.
 */
final class Moments {
  double count;
  double sumX;
  double sumY;
  double xx;
  double yy;
  double xy;

  void add(double y, double x) {
    boolean finite =
        Double.isFinite(sumX) && Double.isFinite(sumY) && Double.isFinite(x) && Double.isFinite(y);
    count++;
    sumX += x;
    sumY += y;
    double dx = x * count - sumX;
    double dy = y * count - sumY;
    // An infinite first value has no deviation, but must still make these NaN.
    double scale = count == 1 ? 0 : 1 / (count * (count - 1));
    xx += dx * dx * scale;
    yy += dy * dy * scale;
    xy += dx * dy * scale;
    if (finite
        && (Double.isInfinite(sumX)
            || Double.isInfinite(sumY)
            || Double.isInfinite(xx)
            || Double.isInfinite(yy))) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("a sum is out of range for type double precision");
    }
  }

  void merge(Moments other) {
    if (count > 0 && other.count > 0) {
      double dx = sumX / count - other.sumX / other.count;
      double dy = sumY / count - other.sumY / other.count;
      double weight = count * other.count / (count + other.count);
      xx += weight * dx * dx;
      yy += weight * dy * dy;
      xy += weight * dx * dy;
    }
    count += other.count;
    sumX += other.sumX;
    sumY += other.sumY;
    xx += other.xx;
    yy += other.yy;
    xy += other.xy;
  }
}
