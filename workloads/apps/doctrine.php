<?php

/*
 * An order-taking worker on Doctrine ORM, with SQLite in memory.
 *
 * Each job stores a batch of orders, and totals the last customer's latest ones. An order and its
 * lines point at each other. The entity manager holds every entity until clear(), which a batch
 * is meant to end with; with CLEAR_EVERY at 0 it is never called.
 */

use Doctrine\Common\Collections\ArrayCollection;
use Doctrine\Common\Collections\Collection;
use Doctrine\Common\Proxy\AbstractProxyFactory;
use Doctrine\DBAL\DriverManager;
use Doctrine\ORM\EntityManager;
use Doctrine\ORM\Mapping as ORM;
use Doctrine\ORM\ORMSetup;
use Doctrine\ORM\Tools\SchemaTool;
use Symfony\Component\Cache\Adapter\ArrayAdapter;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'Doctrine/ORM/autoload.php';

const CLEAR_EVERY = /*clear-every*/1;
const ORDERS = /*orders*/50;
const LINES = /*lines*/5;
const CUSTOMERS = 200;
const PRODUCTS = 100;

#[ORM\Entity]
class Customer
{
    #[ORM\Id, ORM\Column, ORM\GeneratedValue]
    public ?int $id = null;

    #[ORM\OneToMany(targetEntity: SalesOrder::class, mappedBy: 'customer')]
    public Collection $orders;

    public function __construct(#[ORM\Column] public string $name)
    {
        $this->orders = new ArrayCollection();
    }
}

#[ORM\Entity]
class Product
{
    #[ORM\Id, ORM\Column, ORM\GeneratedValue]
    public ?int $id = null;

    public function __construct(#[ORM\Column] public int $cents, #[ORM\Column] public int $sold = 0)
    {
    }
}

#[ORM\Entity]
class SalesOrder
{
    #[ORM\Id, ORM\Column, ORM\GeneratedValue]
    public ?int $id = null;

    #[ORM\OneToMany(targetEntity: OrderLine::class, mappedBy: 'order', cascade: ['persist'])]
    public Collection $lines;

    public function __construct(#[ORM\ManyToOne(inversedBy: 'orders')] public Customer $customer)
    {
        $this->lines = new ArrayCollection();
        $customer->orders->add($this);
    }

    public function add(Product $product, int $quantity): void
    {
        $this->lines->add(new OrderLine($this, $product, $quantity, $quantity * $product->cents));
        $product->sold += $quantity;
    }

    public function total(): int
    {
        return array_sum($this->lines->map(fn (OrderLine $line): int => $line->cents)->toArray());
    }
}

#[ORM\Entity]
class OrderLine
{
    #[ORM\Id, ORM\Column, ORM\GeneratedValue]
    public ?int $id = null;

    public function __construct(
        #[ORM\ManyToOne(inversedBy: 'lines')] public SalesOrder $order,
        #[ORM\ManyToOne] public Product $product,
        #[ORM\Column] public int $quantity,
        #[ORM\Column] public int $cents,
    ) {
    }
}

function openShop(): EntityManager
{
    $config = ORMSetup::createAttributeMetadataConfiguration([], cache: new ArrayAdapter(storeSerialized: false));
    $config->setAutoGenerateProxyClasses(AbstractProxyFactory::AUTOGENERATE_EVAL);
    $connection = DriverManager::getConnection(['driver' => 'pdo_sqlite', 'memory' => true], $config);
    $entityManager = new EntityManager($connection, $config);
    $entities = [Customer::class, Product::class, SalesOrder::class, OrderLine::class];
    (new SchemaTool($entityManager))->createSchema(array_map([$entityManager, 'getClassMetadata'], $entities));

    for ($i = 0; $i < CUSTOMERS; $i++) {
        $entityManager->persist(new Customer("Customer $i"));
    }
    for ($i = 0; $i < PRODUCTS; $i++) {
        $entityManager->persist(new Product(199 + 37 * $i));
    }
    $entityManager->flush();
    $entityManager->clear();
    return $entityManager;
}

$entityManager = openShop();

function takeOrder(EntityManager $entityManager, int $number): SalesOrder
{
    $order = new SalesOrder($entityManager->find(Customer::class, 1 + $number * 7 % CUSTOMERS));
    for ($i = 0; $i < LINES; $i++) {
        $product = $entityManager->find(Product::class, 1 + ($number * 13 + $i * 17) % PRODUCTS);
        $order->add($product, 1 + ($number + $i) % 3);
    }
    $entityManager->persist($order);
    return $order;
}

function job(int $n): int
{
    global $entityManager;
    for ($i = 0; $i < ORDERS; $i++) {
        $customer = takeOrder($entityManager, $n * ORDERS + $i)->customer;
    }
    $entityManager->flush();

    $history = $entityManager->createQuery('SELECT o FROM SalesOrder o WHERE o.customer = ?1 ORDER BY o.id DESC')
        ->setParameter(1, $customer)
        ->setMaxResults(10)
        ->getResult();
    $spent = array_sum(array_map(fn (SalesOrder $order): int => $order->total(), $history));

    if (CLEAR_EVERY > 0 && ($n + 1) % CLEAR_EVERY === 0) {
        $entityManager->clear();
    }
    return $spent;
}
