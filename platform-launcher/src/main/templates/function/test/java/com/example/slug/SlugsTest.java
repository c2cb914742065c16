package com.example.slug;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SlugsTest {
  @Test
  void joinsWordsInLowerCase() {
    assertEquals("ring-the-bell", Slugs.slug(" Ring the Bell!"));
  }
}
