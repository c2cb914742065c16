package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.DataIntegrityViolationException;

/** The whole application, with no server. */
@SpringBootTest
class KitchenTest {
  @Test
  @Timeout(30)
  void onlyCommittedOrdersAreCooked(@Autowired Orders orders, @Autowired Kitchen kitchen)
      throws InterruptedException {
    assertThatThrownBy(() -> orders.place("soup", ""))
        .isInstanceOf(DataIntegrityViolationException.class);
    orders.place("tea", "cake");

    assertThat(kitchen.nextDish()).isEqualTo("tea");
    assertThat(kitchen.nextDish()).isEqualTo("cake");
  }

  @Test
  void engineIsHealthy(@Autowired HealthIndicator belfryHealthIndicator) {
    assertThat(belfryHealthIndicator.health().getStatus()).isEqualTo(Status.UP);
  }
}
