package com.example.shop.notifications;

public interface Notifier {

    void send(String recipient, String subject, String text);
}
