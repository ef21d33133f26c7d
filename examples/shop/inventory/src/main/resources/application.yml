server:
  port: 8082

spring:
  application:
    name: inventory

shop:
  low-stock-threshold: 10
