package com.example.orders;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Orders each of its arguments, and prints what the kitchen makes of them. */
@SpringBootApplication
public class OrdersApplication {
  public static void main(String[] items) throws InterruptedException {
    try (ConfigurableApplicationContext context = SpringApplication.run(OrdersApplication.class)) {
      context.getBean(Orders.class).place(items);
      for (int i = 0; i < items.length; i++) {
        System.out.println("cooked " + context.getBean(Kitchen.class).nextDish());
      }
    }
  }
}
