package com.example.shop.inventory;

import lombok.RequiredArgsConstructor;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/stock")
@RequiredArgsConstructor
public class StockController {

    private static final String RESERVATIONS = "/{sku}/reservations";

    private final StockService service;

    @GetMapping("/{sku}")
    public int available(@PathVariable String sku) {
        return service.available(sku);
    }

    @PostMapping(RESERVATIONS)
    public Reservation reserve(@PathVariable String sku, @RequestParam int quantity) {
        return service.reserve(sku, quantity);
    }

    @DeleteMapping(RESERVATIONS)
    public void release(@PathVariable String sku, @RequestParam int quantity) {
        service.release(sku, quantity);
    }

    @ExceptionHandler
    ProblemDetail outOfStock(OutOfStockException cause) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, cause.getMessage());
    }
}
