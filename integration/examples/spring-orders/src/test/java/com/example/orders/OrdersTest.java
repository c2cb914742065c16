package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.junit.BelfryTest;
import javax.sql.DataSource;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One class without Spring's context, in a new database each time. */
@BelfryTest(scripts = "schema.sql")
class OrdersTest {
  @RepeatedTest(2)
  void firstOrderHasTheFirstNumber(DataSource database) {
    Orders orders = new Orders(JdbcClient.create(database));
    orders.place("tea");
    assertThat(orders.itemOf(1)).isEqualTo("tea");
  }
}
