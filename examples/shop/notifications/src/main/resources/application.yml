server:
  port: 8083

spring:
  application:
    name: notifications
  mail:
    host: mail
  kafka:
    consumer:
      group-id: notifications
      value-deserializer: org.springframework.kafka.support.serializer.JsonDeserializer
      properties:
        spring.json.trusted.packages: com.example.shop.events

shop:
  orders-url: http://orders:8081
