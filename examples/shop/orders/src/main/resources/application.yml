server:
  port: 8081

spring:
  application:
    name: orders
  kafka:
    producer:
      value-serializer: org.springframework.kafka.support.serializer.JsonSerializer

shop:
  inventory-url: http://inventory:8082
