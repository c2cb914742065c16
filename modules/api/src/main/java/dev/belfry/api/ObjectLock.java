package dev.belfry.api;

/** How a transaction holds an object of the catalog. Later releases may add ways. */
public enum ObjectLock {
  /** Nobody else can drop it or hold it exclusively, though it may be replaced. */
  USE,
  /** Nobody else can replace it either. */
  CHANGE,
  /** Nobody else can hold it at all, or make anything depend on it. */
  EXCLUSIVE
}
