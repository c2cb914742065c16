package dev.belfry.compare.embedded;

import static com.google.common.base.Verify.verify;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A shop on Hibernate, on one thread. Each visit is a transaction: half place an order of three
 * lines, and half read a customer's newest orders with their lines.
 */
final class HibernateTurn {
  private static final int CUSTOMERS = 10_000;
  private static final int LINES = 3;
  private static final int SHOWN_ORDERS = 5;

  private final SessionFactory factory;

  /** H2 flushes a commit only when told to. */
  private final boolean needsFlush;

  private final Random random = new Random(1);
  private long orders;

  @Entity(name = "Customer")
  static class Customer {
    @Id
    int id;

    long spent;
  }

  @Entity(name = "Purchase")
  @Table(indexes = @Index(columnList = "customer_id, id"))
  static class Purchase {
    @Id
    @GeneratedValue
    long id;

    @ManyToOne(fetch = FetchType.LAZY)
    @Nullable
    Customer customer;

    @OneToMany(mappedBy = "purchase", cascade = CascadeType.PERSIST)
    List<Line> lines = new ArrayList<>();
  }

  @Entity(name = "Line")
  @Table(indexes = @Index(columnList = "purchase_id"))
  static class Line {
    @Id
    @GeneratedValue
    long id;

    @ManyToOne(fetch = FetchType.LAZY)
    @Nullable
    Purchase purchase;

    String item = "bell";
    long cents = 1;
  }

  private HibernateTurn(SessionFactory factory, boolean needsFlush) {
    this.factory = factory;
    this.needsFlush = needsFlush;
  }

  /** Returns the visits a second. */
  static double measure(String contender, Path folder, long warmupMillis, long millis) {
    boolean isH2 = contender.equals("h2");
    try (SessionFactory factory = new Configuration()
        .addAnnotatedClasses(Customer.class, Purchase.class, Line.class)
        .setProperty(
            "jakarta.persistence.jdbc.url",
            (isH2 ? "jdbc:h2:" : "jdbc:belfry:") + folder.resolve("shop"))
        .setProperty("hibernate.hbm2ddl.auto", "create")
        .setProperty("hibernate.jdbc.batch_size", "50")
        .buildSessionFactory()) {
      HibernateTurn shop = new HibernateTurn(factory, isH2);
      shop.open();
      shop.serve(warmupMillis);
      double rate = shop.serve(millis);
      shop.check();
      return rate;
    }
  }

  private void open() {
    factory.inTransaction(session -> {
      for (int id = 0; id < CUSTOMERS; id++) {
        Customer customer = new Customer();
        customer.id = id;
        session.persist(customer);
      }
    });
  }

  private double serve(long millis) {
    long startNanos = System.nanoTime();
    long visits = 0;
    for (; System.nanoTime() - startNanos < millis * 1_000_000; visits += 2) {
      factory.inTransaction(this::order);
      if (needsFlush) {
        factory.inSession(session -> session.doWork(connection -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute("CHECKPOINT SYNC");
          }
        }));
      }
      factory.inTransaction(this::browse);
    }
    return visits * 1e9 / (System.nanoTime() - startNanos);
  }

  private void order(Session session) {
    Purchase purchase = new Purchase();
    Customer customer = session.find(Customer.class, random.nextInt(CUSTOMERS));
    purchase.customer = customer;
    for (int i = 0; i < LINES; i++) {
      Line line = new Line();
      line.purchase = purchase;
      purchase.lines.add(line);
      customer.spent += line.cents;
    }
    session.persist(purchase);
    orders++;
  }

  private void browse(Session session) {
    for (Purchase purchase : session
        .createSelectionQuery(
            "from Purchase where customer.id = :id order by id desc", Purchase.class)
        .setParameter("id", random.nextInt(CUSTOMERS))
        .setMaxResults(SHOWN_ORDERS)
        .getResultList()) {
      verify(purchase.lines.size() == LINES, "order %s lacks lines", purchase.id);
    }
  }

  private void check() {
    factory.inSession(session -> {
      for (String total :
          List.of("select sum(spent) from Customer", "select sum(cents) from Line")) {
        long found = session.createSelectionQuery(total, Long.class).getSingleResult();
        verify(found == LINES * orders, "%s gives %s after %s orders", total, found, orders);
      }
    });
  }
}
