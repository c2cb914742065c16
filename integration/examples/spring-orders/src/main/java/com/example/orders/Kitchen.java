package com.example.orders;

import dev.belfry.spring.BelfryListener;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.stereotype.Component;

/** Hears of each order once it is committed, and so always finds its row. */
@Component
public class Kitchen {
  private final Orders orders;
  private final BlockingQueue<String> dishes = new LinkedBlockingQueue<>();

  public Kitchen(Orders orders) {
    this.orders = orders;
  }

  @BelfryListener("orders")
  void cook(long orderId) {
    dishes.add(orders.itemOf(orderId));
  }

  public String nextDish() throws InterruptedException {
    return dishes.take();
  }
}
