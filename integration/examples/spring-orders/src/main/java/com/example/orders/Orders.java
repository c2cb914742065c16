package com.example.orders;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stores orders. It tells nobody: the table's trigger does. */
@Repository
public class Orders {
  private final JdbcClient jdbc;

  public Orders(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Transactional
  public void place(String... items) {
    for (String item : items) {
      jdbc.sql("INSERT INTO orders (item) VALUES (?)").param(item).update();
    }
  }

  public String itemOf(long id) {
    return jdbc.sql("SELECT item FROM orders WHERE id = ?").param(id).query(String.class).single();
  }
}
