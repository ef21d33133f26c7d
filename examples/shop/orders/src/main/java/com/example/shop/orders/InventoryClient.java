package com.example.shop.orders;

import java.math.BigDecimal;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@FeignClient(name = "inventory", url = "${shop.inventory-url}", path = "/stock")
public interface InventoryClient {

    record Reservation(String sku, int quantity, BigDecimal unitPrice) {}

    @PostMapping("/{sku}/reservations")
    Reservation reserve(@PathVariable("sku") String sku, @RequestParam("quantity") int quantity);

    @DeleteMapping("/{sku}/reservations")
    void release(@PathVariable("sku") String sku, @RequestParam("quantity") int quantity);
}
